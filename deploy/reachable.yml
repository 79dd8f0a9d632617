# Lets workers on other machines reach the main one. The traffic is plain, so keep the network private.
services:
  postgres:
    ports: ["${PRIVATE_ADDRESS:?this machine's address on the private network}:5432:5432"]
  redis:
    ports: ["${PRIVATE_ADDRESS:?this machine's address on the private network}:6379:6379"]
