"""Presses keys as someone else at the keyboard would: 38 taps that keycode, +50 holds it and -50 lets it go.

@10,20 moves the mouse there."""
import ctypes
import sys

x11, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
x11.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(x11.XOpenDisplay(None))
for key in sys.argv[1:]:
    if key[0] == "@":
        xtest.XTestFakeMotionEvent(display, 0, *map(int, key[1:].split(",")), 0)
        continue
    for down in {"+": [1], "-": [0]}.get(key[0], [1, 0]):
        xtest.XTestFakeKeyEvent(display, abs(int(key)), down, 0)
x11.XSync(display, 0)
