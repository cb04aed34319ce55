# A layer that hides Bat and Boss, removes Sword2, and has a target that is missing.
patches:
  constants: {tiers: base - 1}
  prefabs:
    Monster: {components: {Health: {max: base * 3}, Mind: {mood: wild}}}
    Dragon: {optional: true, components: {Health: {max: 500}}}
