"""SciPy turns a brain scan until it matches an atlas. Fixed, it is CuPy."""

import numpy as np
from job import FIXED, STEPS, timed
from scipy import ndimage
from scipy.spatial.transform import Rotation

SIDE = 192
centre = np.full(3, (SIDE - 1) / 2)
atlas = np.random.default_rng(0).standard_normal((SIDE,) * 3, dtype=np.float32)
with timed():
    xp = np
    if FIXED:
        import cupy as xp
        from cupyx.scipy import ndimage
    atlas = ndimage.gaussian_filter(xp.asarray(atlas), 3)
    scan = ndimage.rotate(atlas, 4, reshape=False, order=1)
    errors = {}
    for angle in np.linspace(-8, 8, STEPS):
        turn = Rotation.from_euler("z", angle, degrees=True).as_matrix()
        offset = (centre - turn @ centre).tolist()
        moved = ndimage.affine_transform(scan, xp.asarray(turn), offset, order=1)
        errors[angle] = float(((moved - atlas) ** 2).mean())
    print(min(errors, key=errors.get))
