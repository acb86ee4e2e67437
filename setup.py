"""What pyproject.toml cannot say: two data folders at the top level are installed inside the package."""

from setuptools import find_packages, setup

DATA = {"vr_bridge.gestures": "gestures", "vr_bridge.scenes": "scenes"}

setup(packages=[*find_packages(include=["vr_bridge*"]), *DATA], package_dir={"vr_bridge": "vr_bridge", **DATA})
