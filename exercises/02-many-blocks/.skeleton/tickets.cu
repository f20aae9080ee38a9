// Exercise 02: print a theatre's tickets, with a block for each row and a thread for each seat.
// Check your answer with: make check-02
#include <cstdio>

#include "check.h"

__global__ void ticket() {
    // TODO: Print this thread's ticket, such as "Row 1 of 2, seat 3 of 3". Rows and seats count from 1.
}

// Has the device print every ticket, and returns when they have appeared. Each row has `seats` seats.
void printTickets(int rows, int seats) {
    // TODO: Launch ticket with a block for each row and a thread for each seat, check the launch, and wait.
}

int main() {
    printTickets(2, 3);
    printf("Host: sold out.\n");
    return 0;
}
