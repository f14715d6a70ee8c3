title: &t a
levels: [*t, {path: b, par: 3, hidden: true, words: {x: up}}]
due: 2026-03-02 23:59 Europe/Madrid
grace: 15m
late_penalty: {per_day: 10%, cap: 5}
scoring: [{within: 10%, share: 0.8}]
symbols: {"&": player}
extract: "P(.*)"
