# Small things, from which the ships are put together.

prefabs:
  Bolt:
    components:
      Transform:
      Sprite: {image: art/bolt.png, tint: "#ff8000"}
      Collider: {shape: {circle: {radius: 0.1}}, hits: [ship, station]}

  Crate:
    components:
      Transform:
      Sprite: {image: art/crate.png}
      Collider: {shape: {box: {size: [1, 1]}}, hits: ship}

  Turret:
    params:                           # set by `with`, or by the game at each spawn
      damage: {type: i32, default: 5, min: 0}
      owner: entity
    components:
      Label: {text: turret}
      Transform:
      Weapon: {damage: $damage, owner: $owner, projectile: Bolt, muzzle: barrel}
    children:
      barrel:
        components:
          Label: {text: barrel}
          Transform: {position: [0, 0, 1]}
