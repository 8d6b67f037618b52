"""Pictures for `mend`: a doodle full of faults, and the example of art with no dots."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

from docs.pictures.saving import keep
from tests.kit import COLOURS, ROOT, meadow, run, saved

ART = "examples/art/green-valley.jpg"
ART_PX = 768
RIVER = ((430, -20), (395, 130), (440, 260), (385, 390), (330, 500), (375, 640), (350, 790))
BROOK = ((385, 390), (500, 430), (620, 395), (790, 440))
RIDGE = ((-20, 360), (90, 385), (200, 350), (290, 395), (360, 400))


def paint_art() -> None:
    """Stands in for an image generator: wobbly shapes in colours that are a little off, shading, grain and JPEG."""
    random, image = np.random.RandomState(4), Image.new("L", (ART_PX, ART_PX), ord("g"))
    pen = ImageDraw.Draw(image)

    def noise(sigma_px: float) -> np.ndarray:
        field = ndimage.gaussian_filter(random.normal(size=(ART_PX, ART_PX)), sigma_px)
        return field / field.std()

    for x, y, radius in ((250, 70, 55), (60, 270, 50), (700, 290, 55), (520, 710, 50), (220, 530, 45), (540, 120, 35)):
        pen.circle((x, y), radius, ord("f"))
    for letter, points, width in (
        ("s", RIVER, 62),
        ("s", BROOK, 42),
        ("m", RIDGE, 40),
        ("w", RIVER, 40),
        ("w", BROOK, 24),
    ):
        pen.line(points, ord(letter), width, "curve")
    for letter, x, y, radius in (("m", 560, 270, 36), ("m", 740, 20, 60), ("m", 20, 750, 60), ("w", 770, 770, 85)):
        pen.circle((x, y), radius, ord(letter))
    pen.line(((380, 175), (450, 150)), ord("b"), 14)
    warp = np.indices((ART_PX, ART_PX)) + np.array([7 * noise(22) + 2 * noise(7) for _ in range(2)])
    letters = ndimage.map_coordinates(np.asarray(image), warp, order=0, mode="nearest")
    key = np.zeros((256, 3))
    for letter in "gfsmwb":
        key[ord(letter)] = COLOURS[letter] + random.randint(-7, 8, 3)
    shaded = key[letters] * (1 + 0.03 * noise(50))[..., None] + random.normal(0, 5, (ART_PX, ART_PX, 1))
    art = Image.fromarray(shaded.clip(0, 255).astype(np.uint8)).filter(ImageFilter.GaussianBlur(1.3))
    (ROOT / ART).parent.mkdir(exist_ok=True)
    art.save(ROOT / ART, quality=82)


def pictures() -> None:
    paint_art()
    fort = ("p", 2, 14, 20, 38), ("S", 10, 30), ("O", 10, 22)
    ponds = ("w", 52, 46, 60, 54), ("O", 56, 50), ("f", 64, 25, 75, 35), ("S", 69, 30)
    faults = ("w", 37, 0, 42, 63), ("b", 37, 12, 42, 13), ("m", 14, 46, 32, 63), ("g", 17, 49, 29, 63), ("O", 23, 56)
    run("mend", saved(meadow(*fort, *ponds, *faults)), "-o", "doodle.png")
    with Image.open("doodle.changes.png") as picture:
        keep(picture, "mend/doodle.jpg")
