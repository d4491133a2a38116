"""The visitor of docs/wayfinding.md in plain NumPy, on the same senses and random numbers."""

import numpy as np

from sightwalk.core.memory.trace_kernels import branch, uniform

TAKE, PASS = 0, 1


class PlainTraces:
    def __init__(self, settings, width):
        self.settings, self.cues = settings, np.empty((0, width))
        self.action, self.utility, self.radius = np.empty((3, 0))

    def probe(self, cue):
        answers = self.utility * np.exp(-((self.cues - cue) ** 2).sum(axis=1) / self.radius**2)
        return np.where(answers >= 1e-4, answers, 0.0)

    def odds(self, cue):
        answers = self.probe(cue)
        pro, con = (0.05 + answers[self.action == each].sum() for each in (TAKE, PASS))
        return pro / con

    def learn(self, cue, action, utility, is_first):
        answers, radius = self.probe(cue), self.settings.default_sigma
        if answers.any() and not is_first:
            radius = np.average(self.radius, weights=answers)
        self.cues, self.action = np.vstack([self.cues, cue]), np.append(self.action, action)
        self.utility, self.radius = np.append(self.utility, utility), np.append(self.radius, radius)
        answers, agrees = np.append(answers, utility), self.action == action
        gain = np.where(agrees, 1, -1) * self.settings.utility_scalar
        self.utility = np.minimum(self.utility * (1 + gain * answers), 1)
        self.radius[~agrees & (answers > 0)] *= 1 - self.settings.sigma_scalar


def plain_metres(visitors, run, errand=None):
    """How far one visitor walks at each attempt."""
    legs, settings = visitors.network.legs, visitors.settings
    errand = errand or visitors.errand(visitors.goals[run])
    traces, best, walks = PlainTraces(settings, legs.cues.shape[1]), np.inf, []
    remembers, curiosity = settings.memory == "rbmm", 0.0

    def legs_of(stance):
        return range(legs.first[stance], legs.first[stance + 1])

    def beyond(leg):
        return legs.bay[legs.exit[leg] ^ 1]

    def through(leg):
        return legs.metres[leg] + legs.crossing[legs.exit[leg]]

    for attempt in range(settings.attempts):
        key, stops, walked = branch(branch(visitors.seed, run), attempt), 0, 0.0
        at = arrival = visitors.starts[run]
        trail, crumbs = [], set()
        while np.isinf(errand.to_goal[at]):
            stops += 1
            crumbs.add(legs.bay[at])
            offered = [leg for leg in legs_of(arrival) if beyond(leg) not in crumbs]
            if offered and errand.signed[arrival] != arrival:
                weights = np.array([legs.exit[leg] == errand.signed[arrival] for leg in offered])
                is_choice = len(offered) > 1 and not weights.any()
                asks = remembers and attempt and is_choice
                if not weights.any():
                    odds = [traces.odds(legs.cues[leg]) if asks else 1.0 for leg in offered]
                    weights = np.square(odds)
                chances = weights / weights.sum()
                if asks and (unknown := (weights > 0.5) & (weights < 2)).any():
                    chances = (1 - curiosity) * chances + curiosity * unknown / unknown.sum()
                taken = np.searchsorted(chances.cumsum()[:-1], uniform(key, stops), side="right")
                favourite = weights.argmax() if weights.max() > 2 * weights[taken] else taken
                trail.append((arrival, offered[taken], offered[favourite], is_choice))
                via = legs.exit[offered[taken]]
                arrival = via ^ 1
            else:
                via = arrival
                arrival, leg, *_ = trail.pop()
                if remembers:
                    traces.learn(legs.cues[leg], PASS, errand.utility[arrival], not attempt)
            walked += next(through(leg) for leg in legs_of(at) if legs.exit[leg] == via)
            at = via ^ 1
        walks.append(walked + errand.to_goal[at])

        ways = {legs.bay[at]: (errand.to_goal[at], [])}
        for stance, taken, *noted in reversed(trail if remembers else []):
            cuts = [leg for leg in legs_of(stance) if beyond(leg) in ways]
            cuts = [leg for leg in cuts if leg == taken or beyond(leg) != beyond(taken)]
            leg = min(cuts, key=lambda leg: through(leg) + ways[beyond(leg)][0])
            rest, way = ways[beyond(leg)]
            ways[legs.bay[stance]] = through(leg) + rest, [(stance, leg, *noted), *way]
        length, way = ways.get(legs.bay[visitors.starts[run]], (0, []))
        for stance, leg, favourite, _ in way:
            if leg == favourite or length <= 1.1 * best:
                traces.learn(legs.cues[leg], TAKE, errand.utility[stance], not attempt)
            if leg != favourite and attempt and 1.1 * length < best:
                traces.learn(legs.cues[favourite], PASS, errand.utility[stance], False)
        best = min(best, length)
        curiosity = settings.curiosity / 2**attempt / max(sum(fork[3] for fork in way), 1)
    return walks
