prefabs:
  Crate:
    components:
      Position: {at: [0, 1]}
    children:
      hull:
        components:
          Collider: {shape: {box: {size: [2, 4]}}, layer: wall}

  Dispenser:
    components:
      Position: {at: [10, 0]}
    events:
      - Spawn: {prefab: Crate, offset: [5, 0]}
      - PlaySound: {clip: sfx/clunk.wav}

  Everything:
    components:
      Collider: {shape: {circle: {radius: 3}}, layer: actor, hits: [wall, zone], response: bounce}
      Renderer: {shape: {box: {size: [1, 2]}}, color: "#f00", image: a.png, layer: hud, order: -2}

  Spark:
    components:
      Position:
      Velocity: {per_second: {$random: [[5, -10], [30, 10]]}}
      Collider: {shape: {circle: {radius: 1}}, hits: [wall, zone], response: bounce}
