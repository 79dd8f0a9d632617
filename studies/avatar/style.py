"""What a stimulus looks like: the choices a lab makes, and those made once for each action."""

from dataclasses import dataclass

from labs.errors import InputError

# Part of the render key. Raise it whenever the same motion, style and staging would look different.
VERSION = 2

DISPLAYS = {
    "mannequin": "Wooden mannequin",
    "sticks": "Stick figure",
    "points": "Point lights",
    "points-scrambled": "Point lights, scrambled",
    "points-inverted": "Point lights, upside down",
}
BODIES = {"full": "Full body", "upper": "Upper body"}
CAMERAS = {
    "auto": "Chosen for each action",
    "static": "Static",
    "follow": "Following, fixed viewpoint",
    "translate": "Following, without turning",
    "steps": "Following, step by step",
}
PROPS = {"door": "Door", "table": "Table"}

# For each number of a style: its least and greatest value, and its unit.
LIMITS = {
    "width": (128, 3840, "pixels"),
    "height": (128, 2160, "pixels"),
    "rate": (10, 120, "frames a second"),
    "angle": (-180, 180, "degrees"),
    "elevation": (0.5, 4, "metres"),
    "distance": (3, 20, "metres"),
}
_WHOLE = ("width", "height", "rate")


@dataclass(frozen=True)
class Style:
    width: int = 1280
    height: int = 720
    rate: int = 30
    display: str = "mannequin"
    body: str = "full"
    camera: str = "auto"
    angle: float = 30.0  # degrees to the figure's right (Fourati 8.2.1)
    elevation: float = 1.5  # the camera's height above the floor
    distance: float = 7.0  # sets the perspective only: the lens keeps the figure's size
    props: bool = False

    def __post_init__(self) -> None:
        for name, (least, most, unit) in LIMITS.items():
            value = getattr(self, name)
            if type(value) is bool or not isinstance(value, int | float):
                raise InputError(f"The {name} must be a number, not {value!r}.")
            if not least <= value <= most:
                raise InputError(f"The {name} must be from {least} to {most} {unit}, not {value}.")
            if name in _WHOLE and value != int(value):
                raise InputError(f"The {name} must be a whole number of {unit}, not {value}.")
            # Equal styles must give equal JSON, and so one render key, whether 30 or 30.0 came in.
            object.__setattr__(self, name, int(value) if name in _WHOLE else value + 0.0)
        if self.width % 2 or self.height % 2:
            raise InputError(f"H.264 needs an even size, not {self.width}x{self.height}.")
        require_choice("display", self.display, DISPLAYS)
        require_choice("body", self.body, BODIES)
        require_choice("camera", self.camera, CAMERAS)
        if not isinstance(self.props, bool):
            raise InputError(f"Props must be true or false, not {self.props!r}.")


@dataclass(frozen=True)
class Staging:
    """What all clips of one action share, so that none of it can hint at a clip's emotion."""

    camera: str = "follow"  # any of CAMERAS but "auto"
    prop: str = ""
    drop: float = 0.0  # metres by which the camera aims lower than at a standing figure
    table: float = 0.75  # metres from the floor to the table's top

    def __post_init__(self) -> None:
        require_choice("camera", self.camera, {k: v for k, v in CAMERAS.items() if k != "auto"})
        if self.prop:
            require_choice("prop", self.prop, PROPS)


def require_choice(name: str, value: object, choices: dict[str, str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")
