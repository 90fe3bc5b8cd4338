#!/usr/bin/env bash
# The package of trackers.txt, for the reason given there.
python -m pip install --no-deps face-alignment==1.5.0
