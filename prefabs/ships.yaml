prefabs:
  Hull:
    abstract: true                    # extended, but never baked
    params:
      at: vec3
    components:
      Transform: {position: $at}
      Health:
      Collider: {shape: {circle: {radius: 2}}, hits: [ship, cargo, station]}
      Loot: {drops: [{item: Crate}]}

  Pirate:
    abstract: true
    extends: Hull
    doc: A mixin that turns any ship hostile.
    components:
      Allegiance: {faction: pirate}
      Flammable:
      Collider: {hits: {remove: [station]}}           # edits what it inherits
      Loot: {drops: {append: [{item: Turret, count: 2}]}}

  Frigate:
    extends: Hull
    params:
      firepower: {type: i32, default: 10, min: 0}
    components:
      Label: {text: Frigate}
      Allegiance: {faction: player}
      Health: {current: 200, max: 200}
      Shield: {sides: [50, 30, 10, 30]}
      Sprite: {image: art/frigate.png}
      Battery: {turrets: [left, right]}               # paths, patched in each instance
    children:
      $(gun.side):                                    # one child for each item
        for: {gun: [{side: left, x: -1}, {side: right, x: 1}]}
        extends: Turret                               # a nested prefab
        with: {owner: .., damage: $firepower}
        components: {Transform: {position: {x: $gun.x}}}
    events:
      - PlaySound: {clip: sfx/launch.ogg}

  Raider:
    extends: [Frigate, Pirate]
    was: [Corsair]
    with: {firepower: 8}
    remove: {components: [Shield], children: [right]}
    components:
      Label: {text: Raider}
      Health: {current: 120, max: 120}
      Sprite: {tint: {g: 0.2, b: 0.2}}
      Battery: {turrets: [left]}
    override:
      left/barrel:
        components:
          Label: {text: long barrel}
          Transform: {scale: {z: 2}}
    events:
      - PlaySound: {clip: sfx/alarm.ogg, volume: 0.5}
