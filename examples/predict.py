"""A slow hit, a graze and a fast hit on a Mars-mass target."""

import collml

for v_ratio, angle_deg in [(1.1, 20), (2.0, 60), (3.5, 10)]:
    out = collml.predict(0.1, 0.5, v_ratio, angle_deg)
    regime = collml.Regime(out.regime).name.lower()
    print(f"{v_ratio} v_esc at {angle_deg} deg: xi = {out.xi:6.3f} +- {out.xi_sigma:.3f}, {regime}")
