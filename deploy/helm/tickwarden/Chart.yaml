apiVersion: v2
name: tickwarden
description: Tickwarden's centers, battle servers and check servers, on a PostgreSQL and an S3 bucket of yours
type: application
version: 0.2.0
appVersion: 0.2.0
# A center's preStop hook sleeps, which is on by default from then.
kubeVersion: ">=1.30.0-0"
