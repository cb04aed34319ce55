prefabs:
  Base: {abstract: true, components: {Health: {current: 6}}}
  Fresh: {components: {Follow: }}
  New: {was: [Old], components: {Hostile: }}
  Keep:
    extends: Base
    params: {size: {type: i32, default: 2, max: 9}}
    components: {Numbers: {c: 4}, Hostile: }
    children: {b: , a: }
    events: [{Shout: {line: Bye}}]
