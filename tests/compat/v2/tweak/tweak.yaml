# A layer on the mod.
patches:
  prefabs:
    Bat: {components: {Health: {max: base + 1}}}
