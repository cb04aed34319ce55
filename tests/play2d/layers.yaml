flags:
  Layer: [wall, actor, zone]
enums:
  DrawLayer: [ground, actors, hud]
