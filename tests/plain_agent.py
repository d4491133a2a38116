"""Figure 10 on a string of turns in plain NumPy, to test and to time the compiled agent against."""

import numpy as np

LEFT, RIGHT, BACKTRACK, NOTHING = range(4)
JUNCTION, DEAD_END, GOAL = range(3)
PERCEPTS = np.eye(3).repeat(6, axis=1)
HEADINGS = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)])


def plain_run(turns, agent, attempts, choose):
    """`choose(chance of left)` gives LEFT or RIGHT. Returns errors, utilities and radii."""
    depths = np.array(
        [np.roll(np.arange(2 * len(turns) + 10) < 10, 2 * k) for k in range(len(turns) + 1)]
    )
    tables = {"percept": PERCEPTS, "depth": depths, "heading": HEADINGS}
    room = attempts * (3 * len(turns) + 1)
    traces = np.empty((room, sum(tables[name].shape[1] for name in agent.features)))
    actions, utility, radius = np.empty(room, int), np.empty(room), np.empty(room)
    count, advisers, activations, errors = 0, None, None, []
    active, primed = np.empty(0), np.zeros(room + 1)

    def experience(percept, depth, heading, action=None):
        nonlocal count, advisers, activations, active
        if advisers is not None:
            sign = -1 if percept == DEAD_END else 1
            gain = 1 + sign * activations * agent.utility_scalar
            utility[advisers] = np.minimum(utility[advisers] * gain, 1)
            if agent.contrast:
                others = np.flatnonzero(actions[:count] != actions[count - 1])
                loss = 1 - sign * active[others] * agent.utility_scalar * agent.contrast
                utility[others] = np.minimum(utility[others] * loss, 1)
            if percept == DEAD_END:
                radius[advisers] *= 1 - agent.sigma_scalar
        values = {"percept": percept, "depth": depth, "heading": heading % 4}
        probe = np.concatenate([tables[name][values[name]] for name in agent.features])
        active = utility[:count] * np.exp(
            -((traces[:count] - probe) ** 2).sum(axis=1) / radius[:count] ** 2
        )
        active[active < 1e-4] = 0
        if agent.trace_link:
            active += agent.trace_link * (utility[:count] * primed[:count] - active)
            active[active < 1e-4] = 0
        if action is None:
            left, right = np.bincount(actions[:count], active, 2)[:2]
            action = choose(left / (left + right) if errors and left + right else 0.5)
        intensity = active.sum()
        inherits = errors and intensity
        radius[count] = active @ radius[:count] / intensity if inherits else agent.default_sigma
        traces[count], actions[count], utility[count] = probe, action, 0.5
        count += 1
        active = np.append(active, 0.5)
        advisers = np.flatnonzero((active > 0) & (actions[:count] == action))
        activations = active[advisers]
        if agent.trace_link:
            primed[:] = 0
            primed[advisers + 1] = activations
        return action

    for _ in range(attempts):
        advisers, heading, wrong = None, 0, 0
        for depth, turn in enumerate(turns):
            correct, swing = (LEFT, 1) if turn == "L" else (RIGHT, -1)
            if experience(JUNCTION, depth, heading) != correct:
                wrong += 1
                experience(DEAD_END, depth + 1, heading - swing, BACKTRACK)
                experience(JUNCTION, depth, heading, correct)
            heading += swing
        experience(GOAL, len(turns), heading, NOTHING)
        errors.append(100 * wrong / len(turns))
    return errors, utility[:count], radius[:count]
