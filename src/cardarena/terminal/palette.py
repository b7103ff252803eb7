"""The colours of every full-screen game, as Rich spells them."""

FELT = "#12372a"
TEXT = "#eef2ea"
FAINT = "#9db8a8"
ACCENT = "#ffd75f"
WARNING = "#ffb09c"
PAPER = "#fffdf5"
BAR = "#0a2119"
BUTTON = "#ffffff on #2c6a52"
LIT = f"bold #1c1c1c on {ACCENT}"
INKS = {
    "red": "#c00d1e",
    "black": "#1c1c1c",
    "green": "#006b2d",
    "blue": "#1546b0",
    "gold": "#7d5500",
}
