"""For each line on stdin: turns its window black, and prints the milliseconds until a key is pressed in it."""
import ctypes, sys, time

x = ctypes.CDLL("libX11.so.6")
x.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(x.XOpenDisplay(None))
KEY_PRESS, EXPOSURE, WHITE = 1, 1 << 15, 0xFFFFFF
window = x.XCreateSimpleWindow(display, x.XDefaultRootWindow(display), 0, 0, 1280, 720, 0, 0, WHITE)
event = ctypes.create_string_buffer(192)
x.XSelectInput(display, window, KEY_PRESS | EXPOSURE)
x.XMapWindow(display, window)
x.XWindowEvent(display, window, EXPOSURE, event)


def paint(colour):
    x.XSetWindowBackground(display, window, colour)
    x.XClearWindow(display, window)
    x.XSync(display, 0)


for line in sys.stdin:
    start = time.perf_counter()
    if "flash" in line:
        paint(0)
        x.XWindowEvent(display, window, KEY_PRESS, event)
    took = time.perf_counter() - start
    paint(WHITE)
    print(took * 1000, flush=True)
