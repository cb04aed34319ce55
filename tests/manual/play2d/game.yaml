flags:
  Layer: [wall, ball, goal]          # up to 32; give it no `type`
enums:
  DrawLayer: [floor, pieces, hud]    # from back to front; give it no `type`
prefabs:
  Ball:
    components:
      Position:
      Velocity: {per_second: [300, 40]}
      Collider: {shape: {circle: {radius: 9}}, layer: ball, hits: [wall, goal], response: bounce}
      Renderer: {shape: {circle: {radius: 9}}, color: "#fff", layer: pieces}

  Court:
    components:
      Camera: {size: [960, 540]}
    children:
      wall:
        components:
          Position: {at: [210, 0]}
          Collider: {shape: {box: {size: [2, 500]}}, layer: wall}
      goal:
        components:
          Position: {at: [50, 0]}
          Collider: {shape: {box: {size: [2, 500]}}, layer: goal}
