"""One module for each kind of table. Each gives the tidy cells and the sheet to read."""
