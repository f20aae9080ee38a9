// Exercise 00: make the device print a number and its square.
// Check your answer with: make check-00
#include <cstdio>

#include "check.h"

// TODO: Write a kernel that takes an int and prints a line such as "Device: 7 squared is 49."

// Has the device print its line about n, and returns when the line has appeared.
void printSquare(int n) {
    // TODO: Launch your kernel with one block of one thread, and check the launch.

    // TODO: Wait for the device to finish.
}

int main() {
    printSquare(7);
    printf("Host: done.\n");
    return 0;
}
