title: Write a Sokoban solver
levels:
  - ../levels/porch.brd
  - ../levels/cellar.brd
  - {path: ../levels/attic.brd, hidden: true, points: 20}
feedback: hints
run:
  command: [python3, solve.py, "{level}", "{plan}"]
  time_limit: 2
  memory_limit: 256
