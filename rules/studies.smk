# Rules that only the studies use.
