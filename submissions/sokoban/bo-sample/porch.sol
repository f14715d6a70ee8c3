# depth-first search
drddrrruulLrrddlllrrlluUrrDrdLL
