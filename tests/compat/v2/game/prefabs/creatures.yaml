# What release 1.1 added to the language.
constants:
  health: 40
  boss: {health: $health * 10, title: warlord}
  tiers: 3
  guns: {$csv: guns.csv}
  pockets: [{item: GunPistol, count: 2}, {item: GunRifle}]

prefabs:
  Monster:
    abstract: true
    components:
      Hostile:
      Health: {current: $health, max: $health}
      Pack: {stacks: $pockets, prices: {axe: 10}}
  Bat: {extends: Monster, components: {Health: {max: base / 2}, Look: {caption: bat of $(health)}}}
  Boss:
    extends: Monster
    components:
      Health: {max: $boss.health}
      Look: {caption: $boss.title}
      Pack: {stacks: {edit: {1: {count: base * 7}}}, prices: null}

  Gun$(row.id):
    for: {row: $guns}
    components: {Weapon: {damage: $row.damage, automatic: $row.automatic}}
  Sword$(tier):
    for: {tier: $tiers}
    if: $tier != 0
    components: {Weapon: {damage: 10 * $tier}}

  # Old names of a prefab, a parameter and a child.
  Goblin:
    was: [Imp, Kobold]
    params:
      level: {type: i32, default: 1, min: 1, was: [rank]}
    components:
      Health: {current: 10 * $level, max: 10 * $level}
    children:
      hand:
        was: [claw]
        components: {Weapon: {damage: 2 + $level}, Follow: {leader: ..}}

  # Each operation of a formula, on each kind of operand.
  Abacus:
    params:
      x: {type: f64, default: 2.25}
      n: {type: i32, default: -7}
      lit: {type: bool, default: true}
      mood: {type: Mood, default: wild}
      at: {type: vec3, default: [1, 2, 3]}
      ring: Ring
    components:
      Place: {at: $at * 2, scale: [$at.z, $ring.radius * 4, 1]}
      Sums:
        numbers:
          - -$x
          - abs($n)
          - floor($x)
          - ceil($x)
          - round($n / 2)
          - sqrt($x)
          - sin($x)
          - cos($x)
          - $x + $n
          - $x - $n
          - $x * $n
          - $n / 4
          - $n % 3
          - pow($x, 1.5)
          - min($x, $n)
          - max($x, $n)
          - clamp($n, -2, $x)
          - sin($n * pi)
        truths:
          - not $lit
          - $n == -7
          - $n != -7
          - $x < $n
          - $n <= -7
          - $x > $n
          - $n >= 0
          - $lit and $n > 0
          - $lit or 1 / ($n + 7) > 0
          - $mood == 'wild'
        whole: $n / 2
        single: $x / 7

  # Each kind of draw.
  Tree:
    params:
      size: {type: f32, default: {$random: [0.5, 2]}}
    components:
      Place: {at: {$random: [[-1, 0, -1], [1, 0, 1]]}, scale: [$size, $size, $size]}
      Health: {current: {$random: [1, 1000]}, max: 1000 * $size}
      Look:
        caption: {$pick: [oak, ash, élm]}
        image: {$pick: {a.png: 3, b.png: 1}}
        twin: {$pick: [Bat, Boss]}
        tint: {$random: [[0, 0, 0, 1], [1, 1, 1, 1]]}
      Mind: {mood: {$pick: [calm, wary, wild]}, asleep: {$pick: [true, false]}}
    events:
      - Shout: {line: creak, range: {$random: [1, 5]}}

  Grove:
    params: {danger: {type: i32, default: 2}}
    children:
      tree_$(i): {for: {i: 2}, extends: Tree}
      chief: {extends: Goblin, with: {level: 5}}
      guard: {extends: Goblin, with: {level: $danger}}
      scout: {extends: Goblin, with: {level: $danger + 1}}
      stray: {extends: Goblin, with: {level: {$random: [1, 9]}}}
