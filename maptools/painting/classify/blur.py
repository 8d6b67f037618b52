"""The blur of a whole picture: a separable kernel for luma, one for chroma, and a lossy file's chroma subsampling."""

from dataclasses import dataclass, replace

import numpy as np

from maptools.grid.arrays import Codes, Floats
from maptools.painting.classify.planes import solve, to_planes, to_ycc
from maptools.painting.pixels import Reals

Phases = tuple[int | None, int | None]
NOT_SUBSAMPLED: Phases = (None, None)
CHANNEL_GROUPS = (slice(0, 1), slice(1, 3))  # luma and chroma
SUBSAMPLED_UNDER_RATIO = 0.6
SOFT_UNDER_MIDDLE_TAP = 0.96
MAX_TAP_STEP = 0.1  # in one refit
_RIDGE = 1000  # squared 8-bit units; holds a tap still where the picture does not show it
# How a kernel changes with its near and its far taps, while its sum stays 1.
_TAP_CHANGES = np.array([[0, 1, -2, 1, 0], [1, 0, -2, 0, 1]], np.float64)


@dataclass(frozen=True)
class Blur:
    """`kernels` has five taps for luma and five for chroma, which act in sRGB or in `linear` light.

    `phases` says, down and across, at which pixel the pairs that share one chroma begin, or None if there are none.
    """

    kernels: Floats
    phases: Phases
    linear: bool

    @classmethod
    def first_guess(cls, phases: Phases, *, linear: bool) -> "Blur":
        """A mild blur. A decoder's interpolation leaves an eighth of each pair's chroma in the next pair."""
        luma = (0, 1, 14, 1, 0)
        return cls(np.array([luma, luma if phases == NOT_SUBSAMPLED else (2, 1, 10, 1, 2)]) / 16, phases, linear)

    @property
    def softens(self) -> bool:
        return bool(self.kernels[0, 2] < SOFT_UNDER_MIDDLE_TAP)

    def subsample(self, planes: Reals) -> Reals:
        """[luma and chromas, y, x] with each pair of chromas replaced by its mean."""
        planes = planes.copy()
        for axis, phase in enumerate(self.phases, 1):
            if phase is not None:
                lines = np.moveaxis(planes[1:], axis, 0)
                first = lines[phase:-1:2]
                second = lines[phase + 1 :: 2]
                first[:] = second[:] = (first + second) / 2
        return planes

    def apply(self, planes: Reals) -> Reals:
        return self._filter(planes, self.kernels, self.kernels)

    def _filter(self, planes: Reals, down: Floats, across: Floats) -> Reals:
        groups = zip(CHANNEL_GROUPS, down, across, strict=True)
        return self.subsample(np.vstack([convolve(planes[group], *kernels) for group, *kernels in groups]))

    def refit(self, sharp: Reals, seen: Reals) -> "Blur":
        """One Gauss-Newton step towards the kernels that best turn `sharp` into `seen`, which is subsampled."""
        kernels = self.kernels.copy()
        changes = _TAP_CHANGES[:, None].repeat(2, axis=1)
        derivatives = [
            self._filter(sharp, kernels, change) + self._filter(sharp, change, kernels) for change in changes
        ]
        slopes = np.rint(derivatives).astype(np.float64)
        residuals = np.rint(seen - self.apply(sharp))
        for group, kernel in zip(CHANNEL_GROUPS, kernels, strict=True):
            jacobian = slopes[:, group].reshape(2, -1)
            normal = jacobian @ jacobian.T + _RIDGE * np.eye(2)
            near, far = solve(normal, jacobian @ residuals[group].ravel()).clip(-MAX_TAP_STEP, MAX_TAP_STEP)
            kernel += near * _TAP_CHANGES[0] + far * _TAP_CHANGES[1]
        return replace(self, kernels=np.rint(kernels * 1024) / 1024)


def find_subsampling(colours: Codes) -> Phases:
    """A decoder interpolates halved chroma linearly, so that every other third difference of it is zero."""
    phases: list[int | None] = []
    for lines in (colours.swapaxes(0, 1), colours):
        chroma = np.rint(to_ycc(to_planes(lines[:: max(len(lines) // 128, 1)]))[1:]).astype(np.int32)
        sizes = (np.abs(np.diff(chroma, 3)) - 4).clip(0)  # less what rounding leaves
        odd = int(sizes[..., ::2].sum())
        even = int(sizes[..., 1::2].sum())
        halved = min(odd, even) + len(lines) < SUBSAMPLED_UNDER_RATIO * max(odd, even)
        phases.append(int(odd < even) if halved else None)
    return phases[0], phases[1]


def wiener_filter(kernel: Floats, noise_to_signal: float) -> Floats:
    """The seven taps that best undo a kernel along one axis, up to a factor."""
    shifted = np.array([np.convolve(row, kernel) for row in np.eye(7)])
    taps = solve(shifted @ shifted.T + noise_to_signal * np.eye(7), shifted[:, 5])
    return np.asarray(np.rint(256 * taps / np.abs(taps).max()) / 256)


def convolve(planes: Reals, down: Floats, across: Floats) -> Reals:
    """[channel, y, x] under two symmetric kernels of one length, edges repeated. SciPy's last bits vary by machine."""
    count, height, width = planes.shape
    reach = len(down) // 2
    padded = np.empty((count, height + 2 * reach, width + 2 * reach), planes.dtype)
    padded[:, reach:-reach, reach:-reach] = planes
    padded[:, :reach, reach:-reach] = planes[:, :1]
    padded[:, -reach:, reach:-reach] = planes[:, -1:]
    padded[..., :reach] = padded[..., reach, None]
    padded[..., -reach:] = padded[..., -reach - 1, None]
    line = padded.ravel()  # as one line, in which what wraps round lands in the padding
    for step, kernel in ((padded.shape[2], down), (1, across)):
        taps = kernel.tolist()
        length = len(line) - 2 * reach * step
        shifted = [line[start * step :][:length] for start in range(len(taps))]
        line = taps[reach] * shifted[reach]
        for near in range(reach):
            if taps[near]:
                line += taps[near] * (shifted[near] + shifted[-1 - near])
    padded.ravel()[: len(line)] = line
    return padded[:, :height, :width]
