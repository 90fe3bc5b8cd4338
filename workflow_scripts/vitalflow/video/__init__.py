"""Decoding, face tracking, crops and STMaps."""
