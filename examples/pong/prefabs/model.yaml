# The game itself. It knows nothing of how it looks, and only the names of its sounds.

prefabs:
  Court:
    components:
      Server: {ball: Ball, pause: 0.8, slopes: [0.3, -0.55, 0.15, 0.65, -0.35]}
    children:
      top: {extends: Wall, with: {y: -256}}
      bottom: {extends: Wall, with: {y: 256}}
      left_paddle: {extends: Paddle, with: {side: left, x: -430}}
      right_paddle: {extends: Paddle, with: {side: right, x: 430}}
      left_score: {extends: Score, with: {side: left, x: -110}}
      right_score: {extends: Score, with: {side: right, x: 110}}
      left_goal: {extends: Goal, with: {x: -520, score: ../right_score}}
      right_goal: {extends: Goal, with: {x: 520, score: ../left_score}}

  Paddle:
    params: {side: Side, x: f32}
    components:
      Team: {side: $side}
      Paddle: {speed: 400}
      Computer: {sight: 260}
      Position: {at: {x: $x}}
      Velocity:
      Collider: {shape: {box: {size: [14, 90]}}, layer: paddle, hits: kerb}
      Surface: {sound: paddle}

  Ball:
    components:
      Ball: {speed: 520, speed_up: 45, steepest: 1}
      Position:
      Velocity:
      Collider: {shape: {circle: {radius: 9}}, hits: [wall, paddle, goal], response: bounce}
    events:
      - PlaySound: {clip: serve}

  Wall:
    params: {y: f32}
    components:
      Wall:
      Position: {at: {y: $y}}
      Collider: {shape: {box: {size: [1100, 4]}}, layer: wall}
      Surface: {sound: wall}
    children:
      kerb:
        doc: Stops the paddles short, so that they cannot pin the ball to the wall.
        components:
          Collider: {shape: {box: {size: [1100, 44]}}, layer: kerb}

  Goal:
    params: {x: f32, score: entity}
    components:
      Goal: {score: $score}
      Position: {at: {x: $x}}
      Collider: {shape: {box: {size: [40, 540]}}, layer: goal}
      Surface: {sound: goal}

  Score:
    params: {side: Side, x: f32}
    components:
      Team: {side: $side}
      Score:
      Position: {at: [$x, -175]}
