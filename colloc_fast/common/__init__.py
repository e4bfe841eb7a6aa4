"""What both packages need: errors, inputs, outputs and the shell around a command."""
