"""All that the taxonomy knows about English. Other code reaches it through `language`."""
