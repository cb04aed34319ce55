prefabs:
  Rat:
    components:
      Name: {text: rat}
      Position:                       # every field at its default
      Health:
      Walker: {speed: 2}

  Ogre:
    extends: Rat                      # and changes only what it writes
    components:
      Name: {text: ogre}
      Health: {points: 30}

  Tower:
    params:                           # set by `with`, or by the game at each spawn
      x: f32
      damage: {type: i32, default: 1}
    components:
      Position: {x: $x}
      Gun: {range: 1, damage: $damage}

  Level:
    children:
      hole: {components: {Gate: {creep: Rat, period: 4}}}
      cave: {components: {Gate: {creep: Ogre, period: 8, wait: 2}}}
      keep: {extends: Tower, with: {x: 8}}
