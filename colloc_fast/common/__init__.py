"""What every layer needs: errors, the console, threads, processes and arrays."""
