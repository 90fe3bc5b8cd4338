"""One writer per dataset, in the layout of its download."""
