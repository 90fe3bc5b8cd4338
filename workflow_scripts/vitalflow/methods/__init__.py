"""One file per method; each is named by its recipe in `config/methods`."""
