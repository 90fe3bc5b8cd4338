#!/usr/bin/env bash
# The packages of trackers.txt, for the reason given there.
python -m pip install --no-deps mediapipe==0.10.14 face-alignment==1.5.0
