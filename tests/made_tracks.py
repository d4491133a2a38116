"""Made-up people who go back and forth through the doorway of `made.two_rooms`."""

import numpy as np

CORNERS = np.array([(1, 1), (1, 3), (3, 1.85), (5, 1.85), (7, 3), (7, 1), (5, 1.85), (3, 1.85)])
LAP = np.linalg.norm(CORNERS - np.roll(CORNERS, 1, axis=0), axis=1).sum()


def walk(stops=(), laps=2, start=0.0):
    """Columns t, x, y and heading, at 1 m/s and 2 rows a second, with 4 s at each of `stops` m."""
    corners = np.tile(CORNERS, (laps + 2, 1))
    walked = np.r_[0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()]
    metres = start + np.sort(np.r_[np.arange(0, laps * LAP, 0.5), np.repeat(stops, 8)])
    x, y = (np.interp(metres, walked, axis).round(2) for axis in corners.T)
    dx, dy = np.diff(corners, axis=0)[np.searchsorted(walked, metres, "right") - 1].T
    return np.arange(len(metres)) / 2, x, y, (np.degrees(np.arctan2(dy, dx)) % 360).round()


def rows(people):
    return [
        [name, *row] for name, columns in people.items() for row in np.transpose(columns).tolist()
    ]


def write(path, rows, header="subject,t,x,y,heading"):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")
    return path
