No solution
