flags:
  Layer: [wall, ball, goal]          # up to 32; keep the default storage
enums:
  DrawLayer: [floor, pieces, hud]    # from back to front; keep the default storage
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
