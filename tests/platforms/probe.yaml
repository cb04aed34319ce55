# Every operation of formulas and every kind of draw, in f64 so that no bit is rounded away. The
# other fields are those that a platform could lay out in a way of its own.
components:
  Sums:
    fields: {fused: f64, ratio: f64, rest: f64, root: f64, power: f64, sine: f64, cosine: f64,
             rounded: f64, bounded: f64, narrow: f32, whole: i64, is_large: bool, lanes: vec3}
  Draws:
    fields: {real: f64, small: i8, wide: i64, tint: color, name: string}
  Handles:
    fields: {flag: bool, text: string, byte: u8, items: list<f64>, prices: map<u64>, kind: prefab,
             few: {type: list<i64>, capacity: 3}, turn: quat, owner: entity}

prefabs:
  Probe:
    params:
      x: {type: f64, default: 1}
      y: {type: f64, default: {$random: [0.1, 7]}}
    components:
      Sums:
        fused: $x * $y + $y * 0.1 - $x * $x
        ratio: $x / $y
        rest: $x % $y
        root: sqrt(abs($x))
        power: pow($y, $x / 100)
        sine: sin($x * $y)
        cosine: cos($x * $x * $x)
        rounded: floor($x) + ceil($y) * round($x / 3)
        bounded: clamp($x, min($y, 2), max($y, 3))
        narrow: $x * $y + 0.3
        whole: $x * 1000000007
        is_large: $x > $y and not $y == 1
        lanes: [$x / 7, $y / 7, sin(1)]
      Draws:
        real: {$random: [-1e9, 1e9]}
        small: {$random: [-128, 127]}
        wide: {$random: [-9000000000000, 9000000000000]}
        tint: {$random: [[0, 0, 0, 0], [1, 1, 1, 1]]}
        name: {$pick: {oak: 3, birke: 1, "ébène": 2}}
    children:
      part:
        components:
          Handles:
            text: "größer"
            items: [0.1, 1e-310, 1.7976931348623157e308]
            prices: {zinc: 18446744073709551615, "étain": 1}
            kind: Probe
            few: [-9223372036854775808]
            turn: {axis: [1, 2, 3], degrees: 37}
            owner: /
