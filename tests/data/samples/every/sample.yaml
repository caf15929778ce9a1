# The same prototypes as in the other samples.
base:
  abstract: true
  Character:
    skill_cooldown: 1.5s
    main: { damage: 12 }

goblin:
  extends: base
  Character:
    dash: 2s
    stun: 90 ticks
    respawn: "1:30"
    windup: 250 ms
    health: 1250
    score: 9007199254740993
    speed: 2.35
    haste: 1/3
    is_boss: false
    name: Grishnak, "Sly"
    now: double jump
    marks: Burning, Hidden
    spawn: [1.5, -2]
    drops: &coin coin
    cry: sounds/goblin

chief:
  extends: goblin
  Character:
    health: 25000
    is_boss: yes
    name: Häuptling
    main:
      reload: 0.5s running

coin:
  Marker:

match:
  Globals:
    match_timer: 2m 30s

chest:
  Everything:
    small: 255
    signed: -128
    short: -32768
    unsigned_short: 0xffff
    unsigned: 4294967295
    seed: 18446744073709551615
    lives: ~
    spare: { damage: 3 }
    fuse: 3s ready
    skills: [1s, 2.5 ticks, unset]
    hands:
      - damage: 9
    waves: [4s, null]
    rack:
      - damage: 1
      - reload: unset
    digits: [3, 1, 4]
    visits: [null]
    holds: { Run: 1s, Idle: 30 frames }
    loot: { 10: *coin, -1: goblin }
    caches:
      - [{ row: 2 }, { damage: 5 }]
    known: [Run, Resting]
    seen: [0, 19]
    tag: é
    story: |-
      one
      two
    suffers:
      Burn: { damage: 2 }
    deals: { Slow: 0.25 }
    position: { x: 1, z: -0.5 }
    rotation: [0, 0, 0, 1]
    area: { center: [1, 2], extents: [3, 0] }
    tint: [255, 128, 0, 255]
    layers: 5
    owner: 3
    target: none
