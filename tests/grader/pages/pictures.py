"""A picture as a notebook keeps it: wider than a phone."""

import base64
import io

import numpy as np
from matplotlib.image import imsave

WIDTH = 900

_file = io.BytesIO()
imsave(_file, np.tile(np.arange(WIDTH), (120, 1)), format="png")
BASE64 = base64.b64encode(_file.getvalue()).decode()
PICTURE = f"data:image/png;base64,{BASE64}"
