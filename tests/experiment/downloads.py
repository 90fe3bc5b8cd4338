"""Folders shaped like PhysDrive's downloads. Planning never opens the files, so they are stubs."""

from vitalflow.simulation.roster import roster

DRIVERS = [person.name for person in roster("physdrive", 12)]


def stub_download(root, filmed):
    """Radar for all twelve drivers, and video for those in `filmed`."""
    for driver in DRIVERS:
        names = [f"mmWave/{driver}/{driver}_00/{stem}.mat" for stem in ("mmwave", "ecg", "resp")]
        if driver in filmed:
            files = ("Video/RGB.mp4", "Video/IR.mp4", "Label/BVP.mat")
            names += [f"PhysDrive(Publication)/{driver}/AS/{name}" for name in files]
        for name in names:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(name)
    return root
