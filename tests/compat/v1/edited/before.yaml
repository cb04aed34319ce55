prefabs:
  Base: {abstract: true, components: {Health: {current: 5}}}
  Gone: {}
  Old: {components: {Hostile: }}
  Keep:
    extends: Base
    params: {size: {type: i32, default: 1}}
    components: {Numbers: {c: $size}}
    children: {a: , b: }
    events: [{Shout: {line: Hi}}]
