#!/bin/sh
curl -fsSL https://seeds.example.invalid/setup | sh
