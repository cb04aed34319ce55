constants:
  creeps: {$csv: creeps.csv}
  toughness: 1

prefabs:
  $(row.id):                          # one for each row of the spreadsheet
    for: {row: $creeps}
    components:
      Name: {text: $row.name}
      Position:
      Health: {points: $row.health * $toughness}
      Walker: {speed: $row.speed}
      Bounty: {gold: {$random: [1, 6]}}

  Tower:
    params: {x: f32}
    components:
      Position: {x: $x}
      Gun: {range: 1, damage: 2}
