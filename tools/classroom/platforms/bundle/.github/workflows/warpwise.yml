# Grades each push, on the simulator. This is feedback: your instructor grades the files that you hand in.
name: Warpwise

on: [push, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: warpwise-${{ github.ref }}
  cancel-in-progress: true

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build the tools
        run: make classroom
      - name: Grade
        run: make autograde PLATFORM=actions OUT=build
      - name: Keep the JUnit report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v5
        with:
          name: junit
          path: build/junit.xml
