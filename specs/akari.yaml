# yaml-language-server: $schema=../docs/spec.schema.json
title: "Homework 3: Akari"
levels:
  - ../levels/akari/lightcross.akari
  - ../levels/akari/gallery.akari
  - ../levels/akari/courtyard.akari
