# yaml-language-server: $schema=../docs/spec.schema.json
title: "Homework 2: sliding tiles"
levels:
  - ../levels/tiles/eight.tiles
  - ../levels/tiles/eleven.tiles
  - {path: ../levels/tiles/fifteen.tiles, max_length: 30}
  - {path: ../levels/tiles/trick.tiles, points: 5}     # unsolvable, on purpose
scoring: [{within: 10%, share: 0.9}, {within: 50%, share: 0.6}]
