# How the game looks. A sprite mirrors an entity of the model, and takes the shape of its collider.

prefabs:
  Backdrop:
    components:
      Camera: {size: [960, 540]}
      Renderer: {shape: {box: {size: [960, 512]}}, color: "#111830", layer: floor}
    children:
      ring:
        components:
          Renderer: {shape: {circle: {radius: 72}}, color: "#263259", layer: markings}
      inside:
        components:
          Renderer: {shape: {circle: {radius: 69}}, color: "#111830", layer: markings, order: 1}
      net:
        components:
          Renderer: {shape: {box: {size: [3, 512]}}, color: "#263259", layer: markings, order: 2}

  InTeamColors:
    abstract: true
    components:
      TeamColors: {left: "#3fd8ff", right: "#ff5c8a"}
      Renderer: {layer: pieces}

  PaddleSprite:
    extends: InTeamColors

  ScoreSprite:
    extends: InTeamColors
    components:
      Digits: {dot: 14}

  WallSprite:
    components:
      Renderer: {color: "#6f80bd", layer: pieces}

  BallSprite:
    components:
      Renderer: {color: "#fff6d8", layer: pieces}
      Effects: {trail: Trail, impact: Flash}

  Trail:
    components:
      Renderer: {shape: {circle: {radius: 9}}, color: "#ffb84060", layer: effects}
      Fade: {alpha: 1.3, radius: -24}

  Flash:
    components:
      Renderer: {shape: {circle: {radius: 10}}, color: "#ffffff70", layer: effects}
      Fade: {alpha: 1.4, radius: 130}
